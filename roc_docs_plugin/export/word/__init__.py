"""A built page as a Word document.

`document` takes the page's HTML through `cleaning`, `pictures`, `tables` and `footnotes`, which
leave only what paper can hold and name each paragraph's Word style. `pandoc` writes the file.
"""
