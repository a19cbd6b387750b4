package io.lanework.bench.suite;

import io.lanework.bench.lab.Figure;
import java.util.List;

/** The figures of one chart. */
record Sweep(String title, String across, String unit, boolean stacked, List<Point> points) {
    record Point(String series, String category, Figure figure) {}

    Sweep inItsOwnSitting() {
        return new Sweep(
                title,
                across,
                unit,
                stacked,
                points.stream()
                        .map(point -> new Point(point.series, point.category, point.figure.in(title)))
                        .toList());
    }
}
