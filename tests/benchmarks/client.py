"""A visitor without a browser, who speaks Streamlit's protocol over a real connection."""

import asyncio
import json
import time
from urllib.parse import urljoin

import requests
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

FINISHED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)


class Client:
    async def arrive(self, url, query=""):
        self.url, self.query, self.ids, self.values, self.seen = url, query, {}, {}, b""
        self.http = requests.Session()
        self.http.trust_env = False  # no proxy: the server is on this computer
        await asyncio.to_thread(self.http.get, f"{url}/_stcore/health")
        stream = f"{url.replace('http', 'ws')}/_stcore/stream"
        self.socket = await connect(stream, max_size=None, proxy=None, compression=None)
        await self.rerun()
        return self

    async def receive(self):
        content = await self.socket.recv()
        self.seen += content
        return ForwardMsg.FromString(content)

    async def ask(self):
        message = BackMsg()
        message.rerun_script.query_string = self.query
        for label, value in self.values.items():
            widget, message.rerun_script.fragment_id = self.ids[label]
            message.rerun_script.widget_states.widgets.add(id=widget, **value)
        self.seen, self.values = b"", {}
        await self.socket.send(message.SerializeToString())

    async def rerun(self):
        """The seconds until the verdict and picture have come, and until the whole page has."""
        start = time.perf_counter()
        await self.ask()
        picture, receipt = await self.answer()
        if receipt:  # as the stage does once it has painted, which brings the rest of the page
            seen, events = self.seen, [{"event": "painted", "value": receipt}]
            self.values["listener"] = {"json_trigger_value": json.dumps(events)}
            await self.ask()
            await self.answer()
            self.seen += seen
        return picture - start, time.perf_counter() - start

    async def answer(self):
        """When the picture came, and the receipt that it asks for."""
        picture = receipt = None
        while True:
            message = await self.receive()
            element, fragment = message.delta.new_element, message.delta.fragment_id
            kind = element.WhichOneof("type")
            assert kind != "exception", "the page failed"
            if kind in ("text_input", "file_uploader"):
                self.ids[getattr(element, kind).label] = getattr(element, kind).id, fragment
            elif kind == "bidi_component" and element.bidi_component.id.endswith("lab_stage"):
                picture, stage = time.perf_counter(), element.bidi_component
                receipt = stage.bytes.rpartition(b'"receipt":"')[2].partition(b'"')[0].decode()
            elif kind == "bidi_component" and element.bidi_component.id.endswith("listener"):
                trigger = _make_trigger_id(element.bidi_component.id, "events")
                self.ids["listener"] = trigger, fragment
            elif message.HasField("new_session"):
                self.session = message.new_session.initialize.session_id
            elif message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            elif message.HasField("script_finished") and message.script_finished in FINISHED:
                return picture, receipt

    def fill(self, label, text):
        self.values[label] = {"string_value": text}

    async def type(self, label, text):
        self.fill(label, text)
        return await self.rerun()

    async def upload(self, content):
        request = {"request_id": "1", "file_names": ["mine.csv"], "session_id": self.session}
        await self.socket.send(BackMsg(file_urls_request=request).SerializeToString())
        while not (message := await self.receive()).HasField("file_urls_response"):
            pass
        urls = message.file_urls_response.file_urls[0]
        response = await asyncio.to_thread(
            self.http.put,
            urljoin(self.url, urls.upload_url),
            files={"file": ("mine.csv", content)},
            headers={"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]},
        )
        response.raise_for_status()
        file = {
            "name": "mine.csv",
            "size": len(content),
            "file_id": urls.file_id,
            "file_urls": urls,
        }
        self.values["Upload a table"] = {
            "file_uploader_state_value": {"uploaded_file_info": [file]}
        }
        return await self.rerun()
