name: regression-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - beautifulsoup4>=4.12
  - hypothesis>=6.140
  - ipykernel>=6.17.1
  - ipython>=7.34
  - ipywidgets>=7.7.1
  - jinja2>=3.1.4
  - jupyterlab>=4.2
  - lazy-loader>=0.4
  - markupsafe>=3
  - matplotlib-base>=3.10
  - mistune>=3.1
  - nbclient>=0.10.4
  - nbformat>=5.10.4
  - nbval>=0.11
  - numpy>=2.1.3
  - openpyxl>=3.1.5
  - pandas>=2.2.3
  - patsy>=1.0.2
  - pillow>=11
  - platformdirs>=4
  - psutil>=5.9.5
  - pytest-xdist>=3.6
  - pytest>=8.3
  - scikit-learn>=1.6.1
  - scipy>=1.16.3
  - statsmodels>=0.14.6
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - pip
  - pip:
      # pip adds the few small packages that are left.
      - --editable .
