from rollbook_cli import main

raise SystemExit(main())
