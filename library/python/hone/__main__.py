import sys

from hone.command import main

sys.exit(main())
