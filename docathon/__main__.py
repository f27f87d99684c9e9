from docathon.cli import main

raise SystemExit(main())
