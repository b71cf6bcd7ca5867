"""What the site's scripts load: the explorer's runs, and the playgrounds' code."""
