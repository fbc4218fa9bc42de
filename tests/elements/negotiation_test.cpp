// The caps that elements take and choose, beside the stock elements that they replace.
