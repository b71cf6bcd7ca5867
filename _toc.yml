format: jb-book
root: index
parts:
  - caption: Findings
    chapters:
      - file: advice
      - file: scoreboard
      - file: explorer
      - file: counterparts
      - file: differences
  - caption: "Part I: From a plan to a text"
    numbered: 1
    chapters:
      - file: introduction
      - file: corpus
      - file: finetuning
      - file: evaluation
      - file: audit
      - file: realisation_results
      - file: labels
      - file: weather
      - file: sentences
  - caption: "Part II: From clauses to a plan"
    numbered: 1
    chapters:
      - file: treebanks
      - file: order_metrics
      - file: structurer
      - file: structurer_errors
      - file: pairwise
      - file: structuring_results
  - caption: "Part III: Both together"
    numbered: 1
    chapters:
      - file: pipeline
      - file: webnlg
      - file: checking
      - file: describing
  - caption: Using the book
    chapters:
      - file: reference/experiment
      - file: reproducing
      - file: instructors
  - caption: Reference
    chapters:
      - file: reference/building
      - file: reference/describing
      - file: reference/inputs
      - file: reference/realisation
      - file: reference/scoring
      - file: reference/checking
      - file: reference/structuring
      - file: reference/benchmarks
      - file: reference/api
      - file: glossary
      - file: bibliography
