"""Programs for working on Limno."""
