"""TreeNLG's weather corpus: replies that people wrote from plans with discourse relations."""
