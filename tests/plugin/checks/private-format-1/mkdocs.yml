site_name: Test
plugins: [roc-docs]
