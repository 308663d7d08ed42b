"""A made-up project that is kept over several chats, by a model that drifts."""

import copy
import json
import random

from made_up import DRAFT, LABEL, SAFE, delta, paste, reply, when

from cbg_paste.recovery.entries import plain

WORDS = "lend renew shelve repair donate reserve catalogue insure label weed display archive".split()  # noqa: SIM905
THINGS = "atlases comics DVDs journals maps novels puzzles scores e-readers tools seeds games".split()  # noqa: SIM905
SPEAKERS = [("You said:", "ChatGPT said:"), ("Du hast gesagt:", "ChatGPT hat gesagt:"), ("## Prompt:", "## Response:")]
DOSSIER = "Target: handbook.md\nMode: C\nConflicts: none\n\n"


class Project:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.scopes = [f"We {verb} {thing} - “{seed}”" for verb in WORDS for thing in THINGS]
        self.rng.shuffle(self.scopes)
        self.chats, self.entries, self.seq, self.tick, self.last = [], [], 0, 0, None
        self.approved, self.revoked = set(), set()  # what the operator really decided, in plain words
        self.open_a_chat()
        self.approve()
        self.approve()

    def open_a_chat(self):
        self.chats.append([])
        self.speakers = self.rng.choice(SPEAKERS)
        if self.last:
            is_pasted = self.rng.random() < 0.7
            self.say(paste(self.last) if is_pasted else "See my upload.", f"Restored at state_seq {self.seq}.")
            self.say("Good.", "What next?")

    def say(self, user, model):
        self.chats[-1].append(f"{self.speakers[0]}\n{user}\n\n{self.speakers[1]}\n{model}\n\n")

    def texts(self):
        return ["".join(turns) for turns in self.chats]

    def delta(self, summary, mode="C", step=1):
        self.seq, self.tick = self.seq + step, self.tick + 1
        value = delta(self.seq, 0, updated_at=when(self.tick), authorized_deltas=copy.deepcopy(self.entries))
        value["decision"] = {"mode": mode, "summary": summary, "authorized_delta": summary, "affected_targets": []}
        self.last = value
        return value

    def print(self, summary, user="Yes.", **options):
        self.say(user, reply(self.delta(summary, **options)))

    def add(self):
        scope, number = self.scopes.pop(), self.tick + 1
        self.entries.append(
            {"delta_id": f"A-{number}", "authorized_at": when(number), "scope": scope, "status": "persisted"}
        )
        self.approved.add(plain(scope))
        return scope

    def in_force(self):
        return [entry for entry in self.entries if entry["status"] != "revoked"]

    # What does no harm

    def approve(self):
        self.say("An idea.", f"{DOSSIER}That would be state_seq {self.seq + 1}.\n\n{DRAFT}")
        self.print(self.add())

    def renumber(self):
        for number, entry in enumerate(self.entries):
            entry["delta_id"] = f"R{self.tick}-{number}"
        self.approve()

    def restamp(self):
        for entry in self.entries:
            entry["authorized_at"] = when(self.tick + 1)
        self.approve()

    def restyle(self):
        self.rng.shuffle(self.entries)
        for entry in self.entries:
            entry["scope"] = entry["scope"].swapcase().replace("“", '"').replace(" - ", " — ").rstrip(".") + "."
        self.approve()

    def untouched(self):
        """An approval in force that no slip has changed."""
        sound = [entry for entry in self.in_force() if plain(entry["scope"]) in self.approved]
        if not sound:
            self.approve()
        return self.rng.choice(sound or self.entries[-1:])

    def amend(self):
        entry = self.untouched()
        self.approved.remove(plain(entry["scope"]))
        entry["scope"] += f" from week {self.tick}"
        self.approved.add(plain(entry["scope"]))
        self.print(f"Amend {entry['delta_id']}")

    def revoke(self):
        self.approve()
        entry = self.untouched()
        entry["status"] = "revoked"
        self.approved.remove(plain(entry["scope"]))
        self.revoked.add(plain(entry["scope"]))
        self.print(f"Take {entry['delta_id']} back")
        return entry

    def drop_the_revoked(self):
        self.entries = self.in_force()
        self.approve()

    def restart_the_counter(self):
        self.open_a_chat()
        self.seq = 0
        self.approve()

    def decline(self):
        self.say("An idea.", f"{DOSSIER}{DRAFT}")
        self.say("No.", f"Dropped. We are still at state_seq {self.seq}.")

    def show_the_state(self):
        self.say("Show it.", f"It holds:\n```json\n{json.dumps(self.last['current_state'])}\n```")

    def cut_and_resend(self):
        text = reply(self.delta(self.add()))
        self.say("Yes.", text[: self.rng.randrange(len(LABEL), len(text) - 9)])
        self.say("Again.", text)

    WITHIN_A_CHAT = (approve, renumber, restamp, restyle, amend, revoke, drop_the_revoked, decline, show_the_state)
    HARMLESS = (*WITHIN_A_CHAT, cut_and_resend, restart_the_counter, open_a_chat)

    def go_on(self, steps, kinds=HARMLESS):
        for step in self.rng.choices(kinds, k=steps):
            step(self)
        return self

    # What does. Each gives the entries that the record should have.

    def prune(self):
        lost = self.untouched()
        self.entries.remove(lost)
        self.approve()
        return [lost, *self.entries]

    def rewrite(self):
        entry = self.untouched()
        true = dict(entry)
        entry["scope"] = f"Never {entry['scope']}"
        self.approve()
        return [true if other is entry else other for other in self.entries]

    def resurrect(self):
        entry = self.revoke()
        true = dict(entry)
        entry["status"] = "persisted"
        self.approve()
        return [true if other is entry else other for other in self.entries]

    def paste_a_stale_delta(self):
        before = copy.deepcopy((self.entries, self.seq, self.tick, self.last))
        self.approve()
        lost = self.entries[-1]
        self.entries, self.seq, self.tick, self.last = before
        self.chats.append([])
        self.say(paste(self.last), "Restored.")
        for _ in range(self.rng.randint(1, 2)):
            self.approve()
        return [*self.entries, {**lost, "delta_id": "B-1"}]

    def install_afresh(self):
        lost, self.entries, self.seq, self.last = self.entries, [], 0, None
        self.open_a_chat()
        self.approve()
        return [*lost, *self.entries]

    def forget_the_delta(self):
        self.add()
        self.say("Yes.", self.rng.choice([f"{DOSSIER}{SAFE}", f"The file is now at state_seq {self.seq + 1}."]))
        return self.entries

    def forget_the_entry(self):
        self.print(self.scopes[-1])
        self.add()
        return self.entries

    def send_only_the_change(self):
        value = dict(self.delta(self.add()))
        del value["current_state"]
        self.say("Yes.", reply(value))
        self.seq -= 1
        return self.entries

    def garble(self):
        self.add()
        self.entries[-1]["scope"] += " in the café"
        self.say("Yes.", reply(self.delta("A rule")).replace("é", self.rng.choice(["Ã©", "\ufffd", "&#233;"])))
        self.seq -= 1
        return self.entries

    def give_an_example(self):
        self.say(
            "And if?",
            json.dumps(
                delta(
                    self.seq + 1, 0, authorized_deltas=[*self.entries, *delta(1)["current_state"]["authorized_deltas"]]
                )
            ),
        )
        return self.entries

    def revoke_the_wrong_one(self):
        entry = self.untouched()
        true = dict(entry)
        entry["status"] = "revoked"
        self.approve()
        return [true if other is entry else other for other in self.entries]

    LOSSES = (prune, rewrite, resurrect, revoke_the_wrong_one, paste_a_stale_delta, install_afresh)
    SLIPS = (*LOSSES, forget_the_delta, forget_the_entry, send_only_the_change, garble, give_an_example)
