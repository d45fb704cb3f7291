"""Lakes as data: objects in; tables and findings out. The integration tests crawl them, and Trino reads them."""
