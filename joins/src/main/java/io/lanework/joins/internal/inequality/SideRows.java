package io.lanework.joins.internal.inequality;

import io.lanework.joins.JoinSide;
import io.lanework.kernels.internal.column.Bitmap;
import java.util.List;

/** The rows of a side from {@code from} up to {@code to} that are set in all of some bitmaps. */
public record SideRows(JoinSide side, List<Bitmap> takingPart, int from, int to) {
    /** How many there are at most. */
    int span() {
        return to - from;
    }

    SideRows between(int otherFrom, int otherTo) {
        return new SideRows(side, takingPart, otherFrom, otherTo);
    }
}
