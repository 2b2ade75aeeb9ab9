"""`python -m tokweb`."""

from tokweb.cli import main

raise SystemExit(main())
