import { localReader } from '../documents/collect';
import { excerptDocuments } from '../documents/read';
import { createSearch } from '../documents/search';
import type { DocumentsApi } from '../documents/worker-api';
import { serve } from './serve';

const searchFolder = createSearch();
const searches = new Map<number, AbortController>();

const api = {
  ...localReader,
  excerptDocuments,
  readPages: async (file) => (await import('../documents/pdf/outline')).readPages(file),
  readWordText: async (file) => (await (await import('../documents/docx')).outlineDocx(file)).text,
  search(id, request) {
    const controller = new AbortController();
    searches.set(id, controller);
    return searchFolder(request, controller.signal).finally(() => searches.delete(id));
  },
  stopSearch: (id) => searches.get(id)?.abort(),
} satisfies DocumentsApi;

serve(() => api);
