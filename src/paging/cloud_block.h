// One block of a cloud, from its points to its tree and its sample.
#pragma once

#include "paging/source.h"

#include "formats/common/cloud.h"
#include "formats/overflow.h"

// Sets the block's format, sample and figures. The cloud's arrays stay the caller's.
bool cloud_block_describe(Block *block, Source *source, const CloudStream *stream, const Cloud *cloud,
                          Error *error);

// That, and then the tree, whose pages go to the source's archive.
bool cloud_block_build(Block *block, Source *source, const CloudStream *stream, const Cloud *cloud,
                       const Progress *progress, Error *error);

// Passes it to or from an index.
void cloud_block_pack(Packet *index, Block *block, Source *source);
