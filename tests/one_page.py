"""The dashboard, opened at one page, for Streamlit's AppTest. That cannot run app.py itself."""

import os

if __name__ == "__main__":
    from app import main

    main(first_page=os.environ["GOFUNC_TEST_PAGE"])
