package io.lanework.bench.suite;

import io.lanework.bench.lab.Results;
import io.lanework.bench.lab.Width;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.io.IOException;
import java.util.List;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.renderer.category.AbstractCategoryItemRenderer;
import org.jfree.chart.renderer.category.LineAndShapeRenderer;
import org.jfree.chart.renderer.category.StackedBarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.data.category.DefaultCategoryDataset;

/** Draws a sweep. */
final class Charts {
    /** Okabe and Ito's colours, which colour-blind readers can tell apart. */
    private static final List<Integer> COLORS =
            List.of(0x0072B2, 0xE69F00, 0x009E73, 0xD55E00, 0x56B4E9, 0xCC79A7, 0x000000);

    private Charts() {}

    static byte[] png(Sweep sweep, List<Width> widths, Results results) throws IOException {
        DefaultCategoryDataset values = values(sweep, widths, results);
        AbstractCategoryItemRenderer renderer = sweep.stacked() ? bars() : new LineAndShapeRenderer();
        for (int series = 0; series < values.getRowCount(); series++) {
            renderer.setSeriesPaint(series, new Color(COLORS.get(series % COLORS.size())));
            renderer.setSeriesStroke(series, new BasicStroke(2));
        }
        CategoryAxis across = new CategoryAxis(sweep.across());
        across.setMaximumCategoryLabelLines(3);
        CategoryPlot plot = new CategoryPlot(values, across, new NumberAxis(sweep.unit()), renderer);
        plot.setOutlineVisible(false);
        JFreeChart chart = new JFreeChart(sweep.title(), new Font(Font.SANS_SERIF, Font.BOLD, 15), plot, true);
        chart.setBackgroundPaint(Color.WHITE);
        return ChartUtils.encodeAsPNG(chart.createBufferedImage(480, 320));
    }

    /** Several widths make more lines, or more bars. A peer is drawn once. */
    private static DefaultCategoryDataset values(Sweep sweep, List<Width> widths, Results results) {
        DefaultCategoryDataset values = new DefaultCategoryDataset();
        for (Sweep.Point point : sweep.points()) {
            for (Width width : widths) {
                String suffix = widths.size() == 1 || point.figure().hasFixedWidth() ? "" : ", " + width;
                results.value(point.figure(), width)
                        .ifPresent(estimate -> values.addValue(
                                estimate.value(),
                                point.series() + (sweep.stacked() ? "" : suffix),
                                point.category() + (sweep.stacked() ? suffix : "")));
            }
        }
        return values;
    }

    private static StackedBarRenderer bars() {
        StackedBarRenderer bars = new StackedBarRenderer();
        bars.setBarPainter(new StandardBarPainter());
        bars.setShadowVisible(false);
        return bars;
    }
}
