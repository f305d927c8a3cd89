"""Run the engine on a reader's own data, in their browser, for `show: [calculator]`.

A build runs `page`, which wraps the block's result in a form. The browser runs `answering`, under
Pyodide. The scripts in assets/ only carry the form there and the finished HTML back.
"""
