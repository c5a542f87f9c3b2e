import * as bindings from "../pkg/botyard_race_web.js";
import { serve } from "../worker.js";

serve(bindings);
