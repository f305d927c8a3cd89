site_name: roc-docs
site_description: ROC analyses that run when your documentation builds

theme:
  name: material
  font: false
  icon: {logo: material/chart-bell-curve-cumulative}
  features: [search.highlight, navigation.sections, navigation.footer, content.code.copy]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Switch to light mode}

plugins:
  - meta
  - search:
      separator: '[\s\-,:;()"/]+'
  - roc-docs:
      bibliography: docs/references.bib
      formulas: mathml
      runtime: !ENV ROC_DOCS_RUNTIME

markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - tables: {use_align_attribute: true}
  - toc: {permalink: true}
  - pymdownx.arithmatex: {generic: true}
  - pymdownx.blocks.caption
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.snippets: {check_paths: true}
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
  - roc_docs_plugin.extension:
      build: !!python/name:roc_docs_plugin.extension.build

validation:
  anchors: warn

nav:
  - Home: index.md
  - calculator.md
  - Guides:
      - guides/roc-and-auc.md
      - guides/ratings.md
      - guides/cutoffs.md
      - guides/predictive-values.md
      - guides/comparing.md
      - guides/biases.md
      - guides/added-value.md
      - guides/beyond-auc.md
      - guides/validating-a-model.md
      - guides/follow-up.md
      - guides/readers.md
      - guides/meta-analysis.md
      - guides/planning.md
      - guides/paper.md
  - Writing:
      - manual/getting-started.md
      - manual/pages.md
      - manual/teaching.md
      - manual/papers.md
      - manual/notes.md
      - manual/side-by-side.md
      - manual/word.md
      - manual/calculator.md
  - Your data:
      - manual/data.md
      - manual/files.md
      - manual/preparing.md
      - manual/missing-data.md
      - manual/simulated.md
  - Analyses:
      - manual/roc.md
      - manual/comparing.md
      - manual/indeterminate.md
      - manual/sampling.md
      - manual/describe.md
      - manual/models.md
      - manual/calibration.md
      - manual/time-dependent.md
      - manual/readers.md
      - manual/meta-analysis.md
      - manual/precision-recall.md
      - manual/multiclass.md
      - manual/sample-size.md
      - manual/simulation.md
      - manual/imported.md
  - Publishing:
      - manual/privacy.md
      - manual/without-data.md
      - manual/drift.md
      - manual/typed-numbers.md
      - manual/reproducing.md
      - manual/releases.md
      - manual/builders.md
  - Reference:
      - manual/reference.md
      - manual/values.md
      - manual/methods.md
      - manual/command-line.md
      - manual/python.md
      - manual/stored.md
      - manual/speed.md
  - Extending:
      - manual/own-methods.md
      - manual/contributing.md
  - validation.md
