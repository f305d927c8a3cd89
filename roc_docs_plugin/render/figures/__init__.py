"""Figures: a view declares a `chart`, and `drawing` turns it into SVG and files.

On the way, `layout` places it as a `scene` of shapes and text, which `svg` writes and
`painting` hands to matplotlib. Only PDF, PNG and TIFF files load matplotlib.
"""
