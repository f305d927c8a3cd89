"""Name the browser's Python, and the packages that the calculator loads into it."""

PYODIDE = "314.0.8"
DEFAULT_RUNTIME = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE}/full/"

AT_START = ["numpy", "msgspec", "jinja2", "pyyaml"]
# By the module whose import asks for them.
ON_DEMAND = {
    "bs4": ["beautifulsoup4"],
    "python_calamine": ["python-calamine", "xlrd"],
    "xlrd": ["xlrd"],
}
