# `discourse-nlg book` stages book/ with the executed chapters, then builds it with this file.
title: Discourse Structure in Neural Text Generation
author: The discourse-nlg contributors
copyright: "2026"
only_build_toc_files: true
bibtex_bibfiles: [references.bib]

execute:
  execute_notebooks: "off" # papermill has run them already.

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

html:
  use_repository_button: false

sphinx:
  extra_extensions: [sphinx-mathjax-offline]
  config:
    bibtex_reference_style: author_year
    myst_heading_anchors: 3
    nb_merge_streams: true
