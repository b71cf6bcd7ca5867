format: jb-book
root: index
parts:
  - caption: "Part I: From a plan to a text"
    numbered: 1
    chapters:
      - file: introduction
      - file: corpus
      - file: finetuning
      - file: evaluation
      - file: audit
  - caption: Reference
    chapters:
      - file: reference/building
      - file: reference/realisation
      - file: reference/scoring
      - file: bibliography
