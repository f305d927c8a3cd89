// The calculator's form. It reads no cell and computes nothing: the engine does, in a worker.
if (!customElements.get("roc-calculator")) {
  const BOXES = ["cases", "controls", "ratings", "case_counts", "control_counts"];
  const FIELDS = ["source", ...BOXES, "direction", "cutoffs", "prevalence", "more"];
  const PATIENCE = 15_000; // ms that a download may take before the reader is told

  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  const notice = (className, ...texts) =>
    element("div", { className }, ...texts.map((text) => element("p", {}, text))).outerHTML;

  const offer = (select, names, chosen, none) => {
    select.replaceChildren(...names.map((name) => new Option(name, name)));
    if (none) select.prepend(new Option(none, ""));
    select.value = chosen;
  };

  const ticked = (fieldset) => [...fieldset.querySelectorAll(":checked")].map((box) => box.value);

  customElements.define("roc-calculator", class extends HTMLElement {
    connectedCallback() {
      if (this.form) return;
      this.setup = JSON.parse(this.dataset.setup);
      this.form = this.querySelector("form");
      this.controls = this.form.elements;
      this.directions = new Map();
      const { form, choices } = this.setup;
      this.fill({ ...form, text: this.controls.text.value }, choices);
      this.examples = new Map(["text", ...BOXES].map((name) => [name, this.controls[name].value]));
      const number = [...document.querySelectorAll("roc-calculator")].indexOf(this);
      this.storageKey = `roc-calculator ${location.pathname} ${number}`;
      this.restore();
      this.listen();
      this.form.hidden = false;
    }

    disconnectedCallback() {
      this.stop();
      this.listening.abort();
    }

    fill(form, choices) {
      for (const name of [...FIELDS, "text"]) this.controls[name].value = form[name];
      this.controls.has_header.checked = form.has_header;
      this.showPicks(form, choices);
      this.showSource();
    }

    // Keeps the form for Back and for a reload. Session storage is this tab's own, and ends with it.
    save() {
      const form = { ...this.filledIn(), text: this.file ? "" : this.controls.text.value };
      const { choices, directions, storageKey } = this, isUnread = this.part("picks").hidden;
      try {
        // An older copy must not come back if this one is too large.
        sessionStorage.removeItem(storageKey);
        sessionStorage.setItem(storageKey, JSON.stringify({ form, choices, isUnread, directions: [...directions] }));
        this.isUnsaved = false;
      } catch {
        this.isUnsaved = true;
      }
    }

    restore() {
      let saved;
      try {
        saved = JSON.parse(sessionStorage.getItem(this.storageKey));
      } catch {
        // The browser forbids storage.
      }
      if (!saved) return;
      const form = { ...this.setup.form, ...saved.form };
      this.answered = JSON.stringify(this.filledIn());
      this.directions = new Map(saved.directions);
      this.fill(form, saved.choices);
      this.showUnread(saved.isUnread);
      this.form.querySelector("details").open = Boolean(form.more);
      this.markOutdated();
      if (form.file_name && form.source === "table") {
        const text = `Choose ${form.file_name} again. A browser does not keep a file when you leave the page.`;
        this.tell(notice("roc-warnings", text), "text", false);
      }
    }

    part(name) {
      return this.querySelector(`[data-part="${name}"]`);
    }

    listen() {
      const { form, controls } = this;
      const { signal } = this.listening = new AbortController();
      const on = (target, type, act, capture) => target.addEventListener(type, act, { signal, capture });
      on(form, "submit", (event) => {
        event.preventDefault();
        if (this.isBusy) return;
        this.isWaiting = true;
        this.compute();
      });
      on(form, "input", () => {
        // A reader who has gone back to the form keeps their place when the answer comes.
        this.isWaiting = false;
        this.noteChange();
      });
      on(form, "change", ({ target }) => {
        if (target.name === "source") {
          this.showSource();
          this.tell("");
        }
        if (target.matches(".roc-scores select")) {
          this.directions.set(target.parentElement.querySelector("input").value, target.value);
        }
        this.noteChange();
      });
      // A theme's shortcuts, such as N for the next page, would lose the results.
      on(form, "keydown", (event) => event.stopPropagation());
      on(window, "keydown", (event) => /^[np.,]$/i.test(event.key) && event.stopPropagation(), true);
      on(window, "beforeunload", (event) => this.isUnsaved && event.preventDefault());
      on(form, "paste", ({ target, clipboardData }) => {
        if (!this.examples.has(target.name)) return;
        // Rows that land among the example's would be analysed along with them.
        const isExample = this.examples.get(target.name) === target.value;
        if (isExample && /\S[\s,;]+\S/.test(clipboardData.getData("text"))) target.select();
        const isWhole = target.selectionEnd - target.selectionStart === target.value.length;
        if (target === controls.text && isWhole) this.showUnread();
      });
      on(form, "dragover", (event) => {
        if (event.dataTransfer.types.includes("Files")) event.preventDefault();
      });
      on(form, "drop", (event) => {
        if (!event.dataTransfer.files.length) return;
        event.preventDefault();
        this.take(event.dataTransfer.files[0]);
      });
      on(controls.file, "change", () => controls.file.files[0] && this.take(controls.file.files[0]));
      on(controls.clear, "click", () => {
        if (!this.file) controls.text.value = "";
        this.take(null);
        controls.text.focus();
      });
      on(controls.sheet, "change", () => this.showUnread());
      on(controls.has_header, "change", () => this.showUnread());
      on(controls.outcome, "change", () => this.showOutcomes());
      on(controls.cancel, "click", () => this.cancel());
      on(this, "click", ({ target }) => target.name === "copy" && this.copy(target));
    }

    showSource() {
      for (const section of this.querySelectorAll("[data-for]")) {
        section.hidden = !section.dataset.for.includes(this.controls.source.value);
      }
    }

    showUnread(isUnread = true) {
      if (isUnread && this.part("picks").contains(this.part("error"))) this.tell("");
      this.part("unread").hidden = !isUnread;
      this.part("picks").hidden = isUnread;
    }

    showPicks({ outcome, positive, negative, scores, group }, choices) {
      const { controls } = this, names = choices.map(({ name }) => name);
      this.choices = choices;
      for (const { column, direction } of scores) this.directions.set(column, direction);
      offer(controls.outcome, names, outcome, "Choose…");
      offer(controls.group, names, group, "No groups");
      this.showOutcomes(positive, negative);
      // Those that are picked keep their order, on which the sign of a difference depends.
      const rows = [...new Set([...scores.map(({ column }) => column), ...names])].map((name) => {
        const row = this.querySelector("template").content.firstElementChild.cloneNode(true);
        const score = scores.find(({ column }) => column === name);
        Object.assign(row.querySelector("input"), { value: name, checked: Boolean(score) });
        Object.assign(row.querySelector("select"), {
          value: this.directions.get(name) ?? "higher",
          ariaLabel: `Direction of ${name}`,
        });
        row.querySelector("span").textContent = name;
        row.dataset.name = score?.name ?? "";
        return row;
      });
      this.querySelector(".roc-scores").replaceChildren(...rows);
      this.showUnread(!choices.length);
    }

    showOutcomes(positive, negative = []) {
      const choice = this.choices.find(({ name }) => name === this.controls.outcome.value);
      const values = choice?.values ?? [];
      const fill = (fieldset, words, chosen, type) => {
        const boxes = words.map((value) => element("label", { translate: false },
          element("input", { type, value, name: "outcomes", checked: chosen.includes(value) }),
          value));
        fieldset.replaceChildren(fieldset.firstElementChild, ...boxes);
        fieldset.hidden = !words.length;
      };
      // Of two values, the one that is no case is a control.
      const isPair = values.length <= 2 && !(positive?.length > 1);
      const type = isPair ? "radio" : "checkbox";
      fill(this.controls.positive, values, positive ?? choice?.positive ?? [], type);
      fill(this.controls.negative, isPair ? [] : values, negative, type);
    }

    take(file) {
      const { controls } = this;
      controls.file.value = "";
      this.tell("");
      if (file && this.isTooLarge(file.size)) return;
      if (this.isBusy) this.cancel();
      // A file may have the name of the last one, and other rows.
      this.answered &&= "another file";
      this.file = file;
      controls.source.value = "table";
      controls.sheet.replaceChildren();
      this.part("file-name").textContent = file?.name ?? "";
      this.part("pasted").hidden = Boolean(file);
      this.part("sheets").hidden = true;
      this.showSource();
      this.showUnread();
      this.noteChange();
    }

    isTooLarge(bytes) {
      const { mostBytes } = this.setup;
      if (bytes <= mostBytes) return false;
      this.showError(`These data are past the calculator's limit of ${mostBytes / 1e6} MB. `
        + "Keep only the columns that you need, or run roc-docs on your own computer.");
      return true;
    }

    filledIn() {
      const { controls, file } = this;
      const scores = [...this.querySelectorAll(".roc-scores > :has(input:checked)")];
      return {
        ...Object.fromEntries(
          [...FIELDS, "sheet", "outcome", "group"].map((name) => [name, controls[name].value])),
        text: file || controls.source.value !== "table" ? "" : controls.text.value,
        file_name: file?.name ?? "",
        has_header: controls.has_header.checked,
        positive: ticked(controls.positive),
        negative: ticked(controls.negative),
        scores: scores.map((row) => ({
          column: row.querySelector("input").value,
          direction: row.querySelector("select").value,
          name: row.dataset.name,
        })),
      };
    }

    async compute() {
      const form = this.filledIn(), file = form.source === "table" && this.file;
      const inUse = this.querySelectorAll("[data-for]:not([hidden]) textarea");
      this.tell("");
      this.controls.compute.textContent = "Compute";
      if (this.isTooLarge((file || new Blob([...inUse].map((box) => box.value))).size)) return;
      this.setBusy(true);
      this.say("Starting…", 0, true);
      const run = this.run = {};
      let failure = "reading";
      try {
        const upload = new Uint8Array(file ? await file.arrayBuffer() : 0);
        failure = "loading";
        const script = this.worker ? null : await this.workerScript();
        if (run !== this.run) return;
        this.worker ??= new Worker(script, { type: "module" });
        this.worker.onerror = () => this.fail({ failure });
        this.worker.onmessage = ({ data }) => {
          if (data.status) this.say(data.status, data.progress, data.isDownload);
          else if (data.failure) this.fail(data);
          else this.show(data.answer, form);
        };
        const addresses = {
          runtime: this.address("runtime"),
          source: this.address("source"),
          packages: this.setup.packages,
        };
        const request = JSON.stringify({ form, look: this.setup.look });
        this.worker.postMessage({ addresses, request, upload });
      } catch (error) {
        if (run === this.run) this.fail({ failure, cause: error.message });
      }
    }

    address(name) {
      return new URL(this.dataset[name], document.baseURI).href;
    }

    // A worker from a `data:` address belongs to no site, and so could not load the site's Python.
    async workerScript() {
      const address = this.address("worker");
      if (!address.startsWith("data:")) return address;
      return URL.createObjectURL(await (await fetch(address)).blob());
    }

    show({ form, sheets, choices, ask, result, error, control, needs }, asked) {
      const now = this.filledIn(), isCurrent = JSON.stringify(asked) === JSON.stringify(now);
      // A question or an error about a form that has changed meanwhile may no longer hold.
      if (!isCurrent && !result) return this.compute();
      this.setBusy(false);
      const withoutSettings = (filled) => JSON.stringify({ ...filled, cutoffs: "", prevalence: "", more: "" });
      if (form.source === "table" && withoutSettings(asked) === withoutSettings(now)) {
        offer(this.controls.sheet, sheets, form.sheet);
        this.part("sheets").hidden = !sheets.length;
        if (choices) this.showPicks(form, choices);
      }
      this.say(result && "Done.");
      this.tell(ask ? notice("roc-warnings", ask) : error, control, this.isWaiting);
      if (needs.length) this.controls.compute.textContent = "Try again";
      if (result) {
        this.part("result").innerHTML = result;
        this.answered = JSON.stringify(isCurrent ? this.filledIn() : asked);
        if (this.isWaiting) {
          this.part("result").focus({ preventScroll: true });
          this.part("result").scrollIntoView();
        }
      }
      this.noteChange();
    }

    // Puts a message just above the control that it concerns, or else under the Compute button.
    tell(html, name, takesFocus = true) {
      const box = this.part("error");
      const control = name && this.form.querySelector(`[name="${name}"]`);
      const row = control && control.closest("fieldset, details, .roc-inline, .roc-columns, [data-part=pasted]");
      this.form.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
      if (row && !row.parentElement.closest("[hidden]")) {
        row.before(box);
        if (row.matches("details")) row.open = true;
        if (!row.matches("fieldset") && takesFocus) control.ariaInvalid = true;
      } else {
        this.form.append(box);
      }
      box.innerHTML = html;
      if (!html || !takesFocus) return;
      box.focus({ preventScroll: true });
      box.scrollIntoView({ block: "nearest" });
    }

    noteChange() {
      this.markOutdated();
      this.save();
    }

    markOutdated() {
      const isOutdated = Boolean(this.answered) && this.answered !== JSON.stringify(this.filledIn());
      this.querySelector(".roc-outdated")?.remove();
      if (!isOutdated) return;
      this.part("result").insertAdjacentHTML("afterbegin",
        notice("roc-warnings roc-outdated", "The form has changed since these results. Compute again."));
    }

    fail({ failure, cause }) {
      this.stop();
      const messages = {
        reading: "The file could not be read. If it has changed or moved, choose it again.",
        loading: `Python could not be loaded from ${this.address("runtime")}. `
          + "Check your connection, and try again. What you typed is kept.",
        computing: "The calculator failed on these data, which are kept as you typed them.",
      };
      this.showError(messages[failure], ...(cause ? [`The cause: ${cause}`] : []));
      this.controls.compute.textContent = "Try again";
    }

    showError(...messages) {
      this.say("");
      this.tell(notice("roc-error", ...messages));
    }

    cancel() {
      this.stop();
      this.say("Cancelled.");
    }

    // Python cannot be interrupted from here, so its worker ends, and the next run starts another.
    stop() {
      this.worker?.terminate();
      this.worker = this.run = null;
      clearTimeout(this.stalling);
      this.setBusy(false);
    }

    setBusy(isBusy) {
      const { compute, cancel } = this.controls;
      if (document.activeElement === cancel) compute.focus();
      this.isBusy = compute.ariaDisabled = isBusy;
      cancel.hidden = this.querySelector("progress").hidden = !isBusy;
    }

    say(status, progress, isDownload) {
      const bar = this.querySelector("progress");
      if (progress) bar.value = progress;
      else bar.removeAttribute("value");
      this.querySelector("[role=status]").textContent = status;
      clearTimeout(this.stalling);
      if (!isDownload) return;
      this.stalling = setTimeout(() => this.say(`${status} The download is slow, or has stalled. `
        + "Wait, or cancel and compute again. What you typed is kept.", progress), PATIENCE);
    }

    async copy(button) {
      const code = button.parentElement.previousElementSibling;
      try {
        await navigator.clipboard.writeText(code.textContent);
        button.textContent = "Copied";
      } catch {
        // A page that is not served over HTTPS has no clipboard.
        getSelection().selectAllChildren(code);
        button.textContent = "Selected: now copy it";
      }
    }
  });
}
