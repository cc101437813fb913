//! Headless Chromium, driven over its DevTools pipe with real clicks and keys.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};
use tempfile::TempDir;

/// The pipe is descriptors 3 and 4. Chromium will not start as root with its sandbox on.
const START: &str = r#"
[ "$(id -u)" = 0 ] && as_root=--no-sandbox
exec "${CHROMIUM:-chromium}" --headless --disable-gpu --disable-quic --no-first-run \
  --disable-background-networking --disable-component-update --disable-sync $as_root \
  --window-size=1300,1000 --remote-debugging-pipe --user-data-dir="$HOME/profile" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;

/// One browser at a time is enough for a small machine.
static TURN: Mutex<()> = Mutex::new(());

pub struct Page {
    browser: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    calls: u64,
    has_loaded: bool,
    _home: TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Page {
    pub fn open(file: &Path) -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let home = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", START]).env("HOME", home.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut browser = command.spawn().unwrap();
        let mut page = Self {
            replies: BufReader::new(browser.stdout.take().unwrap()),
            browser,
            session: Value::Null,
            calls: 0,
            has_loaded: false,
            _home: home,
            _turn: turn,
        };
        let target = page.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": target["targetId"], "flatten": true});
        page.session = page.call("Target.attachToTarget", attach)["sessionId"].take();
        page.call("Runtime.enable", json!({}));
        // The blank page's own load must not be taken for the next one's.
        page.wait_for("document.readyState == 'complete'");
        page.call("Page.enable", json!({}));
        page.go(file);
        page
    }

    pub fn go(&mut self, file: &Path) {
        let url = format!("file://{}", file.display());
        self.load(|page| {
            let reply = page.call("Page.navigate", json!({"url": url}));
            assert!(reply["errorText"].is_null(), "{reply}");
        });
    }

    /// Does what leads to another page, or to the same one afresh, and waits for that.
    pub fn load(&mut self, leave: impl FnOnce(&mut Self)) {
        self.has_loaded = false;
        leave(self);
        while !self.has_loaded {
            self.receive("a load");
        }
    }

    pub fn set_width(&mut self, width: u32) {
        let window =
            json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", window);
        self.eval("new Promise(done => requestAnimationFrame(() => done()))");
    }

    fn receive(&mut self, awaited: &str) -> Value {
        let mut bytes = Vec::new();
        self.replies.read_until(0, &mut bytes).unwrap();
        bytes.pop().expect("chromium has exited, or is not on PATH");
        let reply: Value = serde_json::from_slice(&bytes).unwrap();
        let threw = reply["method"] == "Runtime.exceptionThrown";
        assert!(!threw && reply["error"].is_null(), "{awaited}: {reply}");
        self.has_loaded |= reply["method"] == "Page.loadEventFired";
        reply
    }

    /// Fails the test if the page has thrown an exception meanwhile.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        let pipe = self.browser.stdin.as_mut().unwrap();
        pipe.write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut reply = self.receive(method);
            if reply["id"] == self.calls {
                return reply["result"].take();
            }
        }
    }

    pub fn eval(&mut self, script: &str) -> Value {
        let params = json!({"expression": script, "returnByValue": true, "awaitPromise": true});
        let mut reply = self.call("Runtime.evaluate", params);
        assert!(reply["exceptionDetails"].is_null(), "{script}: {reply}");
        reply["result"]["value"].take()
    }

    pub fn wait_for(&mut self, condition: &str) {
        self.eval(&format!(
            "new Promise((done, fail) => {{ setTimeout(fail, 60000, 'timed out'); \
             (function look() {{ ({condition}) ? done() : setTimeout(look, 10) }})() }})"
        ));
    }

    pub fn text(&mut self, selector: &str) -> String {
        let text = self.eval(&format!("document.querySelector({selector:?}).textContent"));
        text.as_str().unwrap().to_owned()
    }

    pub fn texts(&mut self, selector: &str) -> Value {
        self.eval(&format!(
            "[...document.querySelectorAll({selector:?})].map(it => it.textContent)"
        ))
    }

    /// For each mark that matches and is not hidden: its row, its column, and how many cells it covers.
    pub fn marks(&mut self, selector: &str) -> Value {
        self.eval(&format!(
            "[...document.querySelectorAll({selector:?})].filter(it => it.checkVisibility({{visibilityProperty: true}})).map(it => {{ \
             const [box, row] = [it, it.parentNode.firstChild].map(it => it.getBoundingClientRect()); \
             const cell = row.width / getComputedStyle(it).getPropertyValue('--cols'); \
             return [(box.y - row.y) / row.height, (box.x - row.x) / cell, box.width / cell].map(it => Math.round(it) + 0) }})"
        ))
    }

    /// Whether all of it is in the window, and in what scrolls around it.
    pub fn is_in_view(&mut self, selector: &str) -> bool {
        self.eval(&format!(
            "new Promise(done => new IntersectionObserver(([it]) => \
             done(it.intersectionRatio > .99 && it.intersectionRect.width > 0)).observe(document.querySelector({selector:?})))"
        )) == true
    }

    /// What the clipboard gives a text field.
    pub fn pasted(&mut self) -> Value {
        self.eval("document.body.appendChild(document.createElement('textarea')).focus()");
        let paste = json!({"type": "keyDown", "commands": ["paste"]});
        self.call("Input.dispatchKeyEvent", paste);
        self.eval("{ const field = document.activeElement; field.remove(); field.value }")
    }

    /// Clicks the first element that matches `selector` and holds `text`.
    pub fn click(&mut self, selector: &str, text: &str) {
        let at = self.eval(&format!(
            "{{ const it = [...document.querySelectorAll({selector:?})].find(it => it.textContent.includes({text:?})); \
             it.scrollIntoView({{block: 'nearest'}}); const box = it.getBoundingClientRect(); \
             [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event =
                json!({"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn press(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key}));
        }
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        // Chromium exits when its pipe closes.
        drop(self.browser.stdin.take());
        let _ = std::io::copy(&mut self.replies, &mut std::io::sink());
        let _ = self.browser.wait();
    }
}
