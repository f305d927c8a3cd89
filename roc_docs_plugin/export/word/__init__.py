"""Built pages as a Word document.

`document` takes each page's HTML through `cleaning`, `pictures`, `tables`, `footnotes` and `links`,
which leave only what paper can hold and name each paragraph's Word style. Pandoc writes the file,
with the styles of `template`.
"""
