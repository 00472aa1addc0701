import type { FromPanel, ToPanel } from '../view/protocol';
import { startPage } from './page';
import { PanelContext, PanelModel } from './panel/model';
import { Panel } from './panel/panel';

startPage<ToPanel, FromPanel & { id: number }>((channel) => (
  <PanelContext.Provider value={new PanelModel(channel)}>
    <Panel />
  </PanelContext.Provider>
));
