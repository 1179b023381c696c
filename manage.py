#!/usr/bin/env python
from flowstudio.site.launcher import main

if __name__ == "__main__":
    main()
