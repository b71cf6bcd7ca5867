"""WebNLG: sets of triples, with texts that people wrote and the plans that those follow."""
