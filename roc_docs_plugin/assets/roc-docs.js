if (!customElements.get("roc-explorer")) {
  // Material opens every <details> for printing. Note first which ones the reader had opened.
  addEventListener("beforeprint", () => {
    for (const panel of document.querySelectorAll(".roc-reproduce")) {
      panel.classList.toggle("roc-opened", panel.open);
    }
  }, { capture: true });

  // A long table's headings stay in view. `position: sticky` cannot, in a box that scrolls sideways.
  addEventListener("scroll", () => {
    const covered = document.querySelector(".md-header, .fixed-top")?.getBoundingClientRect().bottom ?? 0;
    for (const box of document.querySelectorAll(".roc-long")) {
      const head = box.querySelector("thead"), rows = box.querySelector("tbody").getBoundingClientRect();
      const drop = Math.max(covered, 0, box.getBoundingClientRect().top) - (rows.top - head.offsetHeight);
      head.style.setProperty("--roc-drop", `${Math.max(0, Math.min(drop, rows.height))}px`);
    }
  }, { capture: true, passive: true });

  // A number tells its name, full value and source beside itself, so the reader keeps their place.
  const explain = (value) => {
    const about = Object.assign(document.createElement("span"), { className: "roc-about", popover: "auto", role: "note" });
    const add = (tag, text) => about.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
    if (value.href) {
      add("strong", value.title);
      add("span", value.dataset.source);
      add("a", value.hash.endsWith("--settings") ? "See its settings" : "Go to the analysis").href = value.href;
    } else {
      // A number of a generated table or paragraph leaves the rest to its block.
      const block = value.closest(".roc-block"), id = value.closest("roc-calculator") ? "" : block.id.slice(4);
      add("strong", id && value.title.includes(" = ") ? `${id}.${value.title}` : value.title);
      if (!value.closest("roc-calculator")) add("span", block.querySelector(".roc-reproduce p")?.textContent ?? "");
    }
    const download = document.querySelector(".roc-page-download[download]");
    if (download && !value.closest("roc-calculator")) Object.assign(add("a", "Download the scripts that check it"), { href: download.href, download: download.download });
    about.addEventListener("toggle", ({ newState }) => {
      value.ariaExpanded = newState === "open";
      if (newState === "closed") about.remove();
    });
    about.addEventListener("click", ({ target }) => target.href && setTimeout(() => about.hidePopover()));
    value.after(about);
    about.showPopover();
    const { left, top, bottom } = value.getBoundingClientRect(), { clientWidth, clientHeight } = document.documentElement;
    const fitsBelow = bottom + about.offsetHeight + 8 < clientHeight;
    about.style.left = `${scrollX + Math.max(8, Math.min(left, clientWidth - about.offsetWidth - 8))}px`;
    about.style.top = `${scrollY + (fitsBelow ? bottom + 4 : top - about.offsetHeight - 4)}px`;
  };

  addEventListener("click", (event) => {
    const link = event.target.closest?.("a.roc-value, .roc-block span[title], a.roc-page-download:not([download])");
    if (!link || event.ctrlKey || event.metaKey || !HTMLElement.prototype.showPopover) return;
    // A theme's instant navigation must not follow the link either.
    event.preventDefault();
    event.stopPropagation();
    if (link.matches(".roc-value, span")) explain(link);
    else document.querySelector(".roc-page-download[download]").click();
  }, { capture: true });

  // A link to a hidden block's settings opens them, also after a theme's instant navigation.
  const openSettings = () => {
    const settings = document.getElementById(location.hash.slice(1));
    if (settings?.matches("details.roc-foot")) settings.open = true;
  };
  for (const event of ["hashchange", "load"]) addEventListener(event, openSettings);
  for (const changes of [window.document$, window.location$]) changes?.subscribe(openSettings);

  const percent = new Intl.NumberFormat("en", { style: "percent", minimumFractionDigits: 1 });

  // The share of calls that are right. Only an exact 0 or 1 prints as 0% or 100%.
  const shareRight = (right, wrong) => {
    if (right + wrong === 0) return "not defined";
    const text = percent.format((right / (right + wrong)).toPrecision(12));
    if (wrong > 0 && text === "100.0%") return ">99.9%";
    return right > 0 && text === "0.0%" ? "<0.1%" : text;
  };

  // Bayes' rule, from the counts or weighted shares, and not from the printed rates.
  const predictiveValues = ({ tp, fp, fn, tn }, prevalence) => {
    const perCase = prevalence / (tp + fn), perControl = (1 - prevalence) / (fp + tn);
    const ppv = shareRight(tp * perCase, fp * perControl);
    const npv = shareRight(tn * perControl, fn * perCase);
    return `PPV\xa0${ppv}, NPV\xa0${npv}`;
  };

  // The explorer looks up what the engine computed at each cut-off. As a custom element it starts
  // whenever it enters the page, so it survives a theme's instant navigation.
  customElements.define("roc-explorer", class extends HTMLElement {
    connectedCallback() {
      if (document.readyState === "loading") {
        document.addEventListener("DOMContentLoaded", () => this.start(), { once: true });
      } else {
        this.start();
      }
    }

    start() {
      if (this.stops) return;
      const { fields, rows } = JSON.parse(this.dataset.stops);
      this.stops = rows.map((row) => Object.fromEntries(fields.map((name, i) => [name, row[i]])));
      this.slider = this.querySelector("[type=range]");
      this.prevalence = this.querySelector("[type=number]");
      this.addEventListener("input", () => this.show());
      // A touch moves the slider at once. Undo that if it turns out to be the start of a scroll.
      let untouched;
      this.slider.addEventListener("pointerdown", () => { untouched = this.slider.value; });
      this.slider.addEventListener("pointercancel", () => {
        this.slider.value = untouched;
        this.show();
      });
      const [curve, histograms] = this.querySelectorAll("svg");
      this.dot = this.follow(curve, "circle", (stop, x, y) => Math.hypot(stop.x - x, stop.y - y));
      this.bar = this.follow(histograms, "line", (stop, x) => Math.abs(stop.at - x));
      for (const svg of [curve, histograms]) {
        const link = svg.parentElement.querySelector('a[download$=".svg"]'), built = link?.href;
        link?.addEventListener("click", () => {
          link.href = this.slider.value === this.slider.defaultValue ? built : this.saved(svg);
        });
      }
      this.show();
    }

    // Returns a chart as a file, with the cursor where the reader has put it and a line to say so.
    saved(svg) {
      const copy = svg.cloneNode(true), { width, height } = svg.viewBox.baseVal;
      const set = (shape, attributes) => {
        for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
        return shape;
      };
      const made = (tag, attributes) => set(document.createElementNS(svg.namespaceURI, tag), attributes);
      const { cutoff, sensitivity, specificity } = this.stops[this.slider.value];
      const cursor = set(copy.querySelector(".roc-cursor"), { fill: "#fff", stroke: "#000", "stroke-width": 2.5 });
      const lines = [`${cursor.matches("line") ? "Thick line" : "Ring"}: ${cutoff}`,
        `Sensitivity ${sensitivity}, specificity ${specificity}`];
      set(copy, { viewBox: `0 0 ${width} ${height + 36}` }).prepend(made("rect", { width, height: height + 36, fill: "#fff" }));
      lines.forEach((line, at) => copy.appendChild(made("text", { x: 12, y: height + 12 + 16 * at })).append(line));
      return `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
    }

    // Adds a cursor to a chart, and lets the pointer pick the stop nearest to it.
    follow(svg, shape, distance) {
      const [left, top, width, height] = svg.dataset.plot.split(" ").map(Number);
      const cursor = svg.appendChild(document.createElementNS(svg.namespaceURI, shape));
      cursor.setAttribute("class", "roc-cursor");
      const pick = (event) => {
        const point = new DOMPoint(event.clientX, event.clientY)
          .matrixTransform(svg.getScreenCTM().inverse());
        const distances = this.stops.map((stop) =>
          distance(stop, (point.x - left) / width, 1 - (point.y - top) / height));
        this.slider.value = distances.indexOf(Math.min(...distances));
        this.show();
      };
      // A finger that moves is scrolling the page, so it picks only by tapping.
      const drag = (event) => event.pointerType === "mouse" && event.buttons === 1 && pick(event);
      svg.addEventListener("pointerdown", drag);
      svg.addEventListener("pointermove", drag);
      svg.addEventListener("click", pick);
      return {
        x: (share) => left + share * width,
        y: (share) => top + (1 - share) * height,
        set: (attributes) =>
          Object.entries(attributes).forEach(([name, value]) => cursor.setAttribute(name, value)),
      };
    }

    show() {
      const { dot, bar } = this, stop = this.stops[this.slider.value];
      dot.set({ cx: dot.x(stop.x), cy: dot.y(stop.y), r: 6 });
      bar.set({ x1: bar.x(stop.at), x2: bar.x(stop.at), y1: bar.y(0), y2: bar.y(1) });
      for (const field of this.querySelectorAll("[data-field]")) {
        field.textContent = stop[field.dataset.field];
      }
      const prevalence = this.prevalence.valueAsNumber / 100;
      this.querySelector("output").value = prevalence >= 0 && prevalence <= 1
        ? predictiveValues(stop.weighted ?? stop, prevalence)
        : "Enter 0 to 100 to see the PPV and NPV.";
      this.slider.setAttribute("aria-valuetext",
        `${stop.cutoff}: sensitivity ${stop.sensitivity}, specificity ${stop.specificity}`);
    }
  });
}
