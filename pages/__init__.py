"""One short module for each page. What they share is in the subfolders."""
