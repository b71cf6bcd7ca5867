"""Part II: order a set of clauses and find their discourse tree."""
