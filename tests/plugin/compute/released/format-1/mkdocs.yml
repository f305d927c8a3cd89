site_name: A private study
plugins:
  - roc-docs:
      validation_page: validation.md
