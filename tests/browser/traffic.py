"""What a page and its Streamlit server say to each other, so that a test can wait for an answer."""

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


class Traffic:
    """Follows a page's WebSocket. The page itself shows a run only after the server begins it."""

    def __init__(self, page):
        self.sent = []  # every frame from the page
        self.files = set()  # the names of the uploads that the latest request carried
        self._asked = self._running = False
        page.on("websocket", self._follow)

    @property
    def answered(self):
        """Whether a script run began after the latest request, and ran to its end."""
        return not (self._asked or self._running)

    def _follow(self, socket):
        socket.on("framesent", self._on_sent)
        socket.on("framereceived", self._on_received)

    def _on_sent(self, frame):
        self.sent.append(frame)
        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script"):
            self._asked = True
            self.files = {
                file.name
                for widget in message.rerun_script.widget_states.widgets
                for file in widget.file_uploader_state_value.uploaded_file_info
            }

    def _on_received(self, frame):
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session"):  # which opens every run, despite its name
            self._asked, self._running = False, True
        elif message.HasField("script_finished"):
            self._running = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
