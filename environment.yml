name: regression-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - beautifulsoup4>=4.10
  - hypothesis
  - ipywidgets>=7.7
  - jinja2>=3.1
  - jupyterlab>=4.2
  - lazy-loader>=0.4
  - matplotlib-base>=3.9
  - mistune>=3
  - nbval>=0.11
  - numpy>=2
  - openpyxl
  - pandas>=3
  - patsy>=1
  - platformdirs>=4
  - psutil>=5.9
  - pytest-xdist
  - scikit-learn>=1.6
  - scipy>=1.14
  - statsmodels>=0.15
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - pip
  - pip:
      - --editable .
