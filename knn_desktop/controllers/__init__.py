"""One controller per job: they hold the document, run work in the background and feed the views."""
