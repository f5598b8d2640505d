"""What videos and viewport drawings show, as plain arrays."""

from .alignment import cost_image, point_clouds
from .balance import BALANCE_COLOURS, ROD_FACES, balance_sticks, rods
from .camera import ground_under, opening_heading, some_frames, travel
from .comparisons import COMPARISONS, MOST_PERFORMERS, PICTURES, Comparison, Performer, VideoSettings, video_times
from .graphs import captions, few_and_many, matrix_image
from .levels import LEVEL_VIDEOS
from .lineup import ASPECT, LENS, PITCH, distant_look, line_up
from .loops import plain_and_looped
from .mannequin_body import mannequin
from .shapes import Skin
