"""Jupyter notebooks: `cells` presents them to the engine as one module, `files` reads and writes them."""
