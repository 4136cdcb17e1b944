"""Square matrices with a row and a column for each channel."""

from matplotlib.axes import Axes

from ..style import label


def name_axes(axes: Axes, names: list[str]) -> None:
    """Labels rows and columns by name, thinning the names where there are too many to read."""
    places = range(0, len(names), -(-len(names) // 24))
    shown = [label(names[i], 16) for i in places]
    axes.set_xticks(places, shown, rotation=90 if max(map(len, shown)) > 2 else 0)
    axes.set_yticks(places, shown)
