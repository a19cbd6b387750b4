/** What stands behind a {@code JoinTable}: copies of its batches, in memory or in files, and the probes that feed the driver. Not API. */
@NullMarked
package io.lanework.joins.internal.table;

import org.jspecify.annotations.NullMarked;
