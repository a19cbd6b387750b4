/** Joins and sorts of Arrow tables. */
module io.lanework.arrow {
    requires io.lanework.aggregate;
    requires transitive io.lanework.joins;
    requires io.lanework.radix;
    requires transitive io.lanework.sort;
    requires org.apache.arrow.format;
    requires transitive org.apache.arrow.memory.core;
    requires transitive org.apache.arrow.vector;
    requires static org.jspecify;

    exports io.lanework.arrow;
}
