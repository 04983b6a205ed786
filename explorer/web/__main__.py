"""One browser page's app. The server passes the launch as JSON."""

import json
import sys

from ..app.session import Launch, Session
from ..app.shell import run

target_name, header, device, models = json.loads(sys.argv[1])
sys.exit(run(Session.start(Launch(target_name, header, device, tuple(models), confined=True))))
