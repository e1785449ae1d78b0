# `make book` gathers the pages from README.md and docs/, and then runs MkDocs.
site_name: A course in shared memory
docs_dir: build-make/book-work/pages
site_dir: build-make/book
use_directory_urls: false
extra_css: [book.css]
hooks: [docs/book/hooks.py]

theme:
  name: material
  font: false
  features: [navigation.footer, navigation.sections, toc.integrate]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default, toggle: { icon: material/weather-night, name: Dark } }
    - { media: "(prefers-color-scheme: dark)", scheme: slate, toggle: { icon: material/weather-sunny, name: Light } }

markdown_extensions:
  - tables
  - toc: { permalink: true }
  - pymdownx.highlight
  - pymdownx.superfences

nav:
  - Welcome: index.md
  - The course:
      - "Part one: shared memory": tutorial.md
      - patterns.md
      - mending.md
      - tensor_cores.md
      - mistakes.md
      - replay.md
      - teaching.md
  - The checker:
      - checker.md
      - large.md
      - projects.md
      - instructions.md
      - libraries.md
      - pytorch.md
  - The library:
      - library.md
      - performance.md
  - Building:
      - platforms.md
      - cpu.md
