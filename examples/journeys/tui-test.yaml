# yaml-language-server: $schema=../../tui-test/manifest.schema.json
#
# JOURNEY_PASSWORD=Zq7-xK9w tui-test run examples/journeys --watch
terminal_scenarios:
  - name: bubble-tea
    description: Retry a name that a slow check refuses, pick a region and give a token.
    command: ./deploy.sh
    inherit: [JOURNEY_BUG]
    size: 80x24
    never: [{ secret: { env: JOURNEY_PASSWORD } }]
    steps:
      - wait: Service name
      - keys: api<enter>
        until: { all: [That name is taken, Service name] }
      - { keys: billing<enter>, until: us-east }
      - select: eu-west
      - { press: enter, until: Deploy token }
      - secret: { env: JOURNEY_PASSWORD }
      - { press: enter, until: { regex: 'token of [1-9]\d* characters' } }
      - exit: 0
      - restored
      # The program has gone, so there is nothing to wait for.
      - file: { path: deploy.conf, equals: "name=billing\nregion=eu-west\n" }
        timeout: 100ms

  - name: textual
    description: Fill in a form whose first field is checked slowly, and finish with the mouse.
    command: [python3, signup.py]
    copy: [signup.py]
    inherit: [PYTHONPATH, JOURNEY_BUG]
    size: 80x24
    never: [Traceback, { secret: { env: JOURNEY_PASSWORD } }]
    steps:
      - wait: User name
      - { keys: ada<enter>, until: That name is taken }
      - { keys: m<enter>, until: That name is free }
      - secret: { env: JOURNEY_PASSWORD }
      - click: Send me news
      - { click: Create account, until: { regex: 'password of [1-9]\d* characters' } }
      - press: ctrl+q
      - exit: 0
      - restored
      - file: { path: account.json, equals: '{"user": "adam", "news": true}' }
        timeout: 100ms

  - name: inquirer
    description: Correct a name that a slow validator refuses, pick a region and give a key.
    command: [node, wizard.cjs]
    copy: [wizard.cjs]
    inherit: [NODE_PATH, JOURNEY_BUG]
    size: 80x24
    never: [{ secret: { env: JOURNEY_PASSWORD } }]
    steps:
      - wait: Your name
      - { keys: ab<enter>, until: Name too short }
      - { keys: c<enter>, until: us-east }
      - select: eu-west
      - { press: enter, until: API key }
      - secret: { env: JOURNEY_PASSWORD }
      - { press: enter, until: { regex: 'key of [1-9]\d* characters' } }
      - exit: 0
      - file: { path: config.json, equals: '{"name":"abc","region":"eu-west"}' }
        timeout: 100ms
