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

# Give the address of your GitHub repository, then run `discourse-nlg book --update`. Chapters gain
# Colab and Binder buttons, and their set-up cells install from it.
repository:
  url: ""
  branch: main
  path_to_book: book

launch_buttons:
  notebook_interface: jupyterlab
  binderhub_url: ""
  colab_url: ""

sphinx:
  config:
    # Jupyter Book's own list, less Thebe (which needs a CDN) and with a local MathJax.
    extensions:
      - discourse_nlg.publishing.extensions.excerpts
      - discourse_nlg.publishing.extensions.glossary
      - discourse_nlg.publishing.extensions.launchers
      - discourse_nlg.publishing.extensions.signatures
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon # For the "Args:" and "Returns:" of docstrings.
      - sphinx_book_theme
      - sphinx_comments # Switched off, but Jupyter Book passes it a setting.
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
      - sphinx_togglebutton
      - sphinxcontrib.bibtex
      - sphinx-mathjax-offline
    html_context: { default_mode: auto }
    # An example is copied without its prompts and its output.
    copybutton_prompt_text: '>>> |\.\.\. '
    copybutton_prompt_is_regexp: true
    default_role: code # For names in backticks in docstrings.
    autodoc_member_order: bysource
    autodoc_preserve_defaults: true
    autodoc_type_aliases: { ArrayLike: ArrayLike } # Spelt out, it takes three lines.
    python_use_unqualified_type_names: true
    toc_object_entries: false
    templates_path: [_templates]
    bibtex_reference_style: author_year
    myst_heading_anchors: 3
    nb_merge_streams: true
    nb_render_markdown_format: myst # For tables and links in a cell's output.
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
