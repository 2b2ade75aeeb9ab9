"""Views for Jupyter and JupyterLite: static HTML, and a live widget."""
