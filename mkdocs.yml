site_name: choicelab
strict: true
validation: { omitted_files: warn, absolute_links: warn, unrecognized_links: warn, anchors: warn }
hooks: [scripts/home_page.py]
theme: { name: readthedocs, highlightjs: false }
extra_css: [manual.css]
nav:
  - choicelab: index.md
  - Running a study:
      - first-study.md
      - recruiting.md
      - planning.md
  - Paradigms:
      - lottery.md
      - distracter.md
      - numbers.md
      - paradigms.md
  - Analysis:
      - files.md
      - notebooks.md
      - uncertainty.md
      - api.md
  - Running a server:
      - deployment.md
      - scaling.md
      - security.md
  - Inside:
      - architecture.md
      - performance.md
      - assumptions.md
