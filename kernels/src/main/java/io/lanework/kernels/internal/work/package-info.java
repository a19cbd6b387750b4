/** What stands behind a workspace: scratch memory, workers and cancelling. Not API. */
@NullMarked
package io.lanework.kernels.internal.work;

import org.jspecify.annotations.NullMarked;
