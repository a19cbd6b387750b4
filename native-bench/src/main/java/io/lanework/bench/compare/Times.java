package io.lanework.bench.compare;

import java.awt.Color;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.AxisLocation;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.CombinedDomainCategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.data.category.DefaultCategoryDataset;

/** The milliseconds that each strategy took on each workload, as a table or a chart. */
final class Times {
    private final List<String> strategies;
    private final List<String> workloads;
    private final DefaultCategoryDataset millis = new DefaultCategoryDataset();

    Times(List<String> strategies, List<String> workloads) {
        this.strategies = strategies;
        this.workloads = workloads;
        workloads.forEach(workload -> strategies.forEach(strategy -> millis.addValue(null, workload, strategy)));
    }

    void put(String strategy, String workload, double time) {
        millis.addValue(time, workload, strategy);
    }

    /** Returns Markdown. */
    String table() {
        StringBuilder table = new StringBuilder(row("ms", workloads.stream()));
        table.append("|---|").repeat("--:|", workloads.size()).append('\n');
        for (String strategy : strategies) {
            table.append(row(
                    "`" + strategy + "`",
                    workloads.stream()
                            .map(workload -> millis.getValue(workload, strategy))
                            .map(time -> time == null ? "" : String.format(Locale.ROOT, "%,.0f", time.doubleValue()))));
        }
        return table.toString();
    }

    private static String row(String name, Stream<String> cells) {
        return cells.collect(Collectors.joining(" | ", "| " + name + " | ", " |\n"));
    }

    /** Writes a PNG with a panel for each workload. */
    void draw(Path file) throws IOException {
        CategoryAxis names = new CategoryAxis();
        names.setMaximumCategoryLabelWidthRatio(1);
        CombinedDomainCategoryPlot panels = new CombinedDomainCategoryPlot(names);
        workloads.forEach(workload -> panels.add(panel(workload)));
        panels.setOrientation(PlotOrientation.HORIZONTAL);
        panels.setGap(24);
        JFreeChart chart =
                new JFreeChart("Time of a join in ms; shorter is better", JFreeChart.DEFAULT_TITLE_FONT, panels, false);
        chart.setBackgroundPaint(Color.WHITE);
        ChartUtils.saveChartAsPNG(file.toFile(), chart, 1300, 560);
    }

    private CategoryPlot panel(String workload) {
        DefaultCategoryDataset bars = new DefaultCategoryDataset();
        strategies.forEach(strategy -> bars.addValue(millis.getValue(workload, strategy), workload, strategy));
        BarRenderer renderer = new BarRenderer();
        renderer.setBarPainter(new StandardBarPainter());
        renderer.setShadowVisible(false);
        renderer.setSeriesPaint(0, new Color(0x3B6EA5));
        CategoryPlot panel = new CategoryPlot(bars, null, new NumberAxis(workload), renderer);
        panel.setRangeAxisLocation(AxisLocation.TOP_OR_LEFT);
        panel.setOutlineVisible(false);
        return panel;
    }
}
